// A mailbox for three messages. One that does not fit is lost.
module mailbox {
  var messages: List[int]

  action init = messages' = []

  action send = {
    nondet message = 1.to(9).oneOf()
    messages' = if (messages.length() < 3) messages.append(message) else messages
  }

  action receive = all {
    messages.length() > 0,
    messages' = messages.tail(),
  }

  action step = any { send, receive }
}
