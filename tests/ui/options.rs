use muro_harness::muro_book;

fn main() {
    muro_book!();
    muro_book!(specs / half);
    muro_book!("a.muro", feul = 10);
    muro_book!("a.muro", fuel = 0);
    muro_book!("a.muro", fuel = 1, fuel = 2);
    muro_book!("a.muro", only = []);
    muro_book!("a.muro", operators = [swap_arms, swap]);
    muro_book!("a.muro", source = "");
    muro_book!(source = "");
}
