// Starts the page.

showSummary();
listenToFilters();
listenToFilePicker();
listenToKeys();
addEventListener("hashchange", followAddress);
narrow.addEventListener("change", draw);
followAddress();
