// Every state of the alternating bit protocol over two queues that lose messages.
Equations := rs(xs)(
  modulo(||, assoc, comm),
  modulo(., assoc, unit(nil)),
  size(nil)             = 0,
  size(packet(_, _).xs) = 1 + size(xs),
  size(ack(_).xs)       = 1 + size(xs),
  has_room(xs)          = size(xs) < 10,
  flip(zero)            = one,
  flip(one)             = zero,
);
Protocol := rs(bit, other, n, m, xs)(
  send: n < 50 & has_room(xs) == true -> sender(bit, n) || data(xs) = sender(bit, n) || data(xs.packet(bit, n)),
  advance: sender(bit, n) || acks(ack(bit).xs) = sender(flip(bit), n + 1) || acks(xs),
  ignore: other != bit -> sender(bit, n) || acks(ack(other).xs) = sender(bit, n) || acks(xs),
  deliver: receiver(bit, _) || data(packet(bit, m).xs) = receiver(flip(bit), m) || data(xs),
  discard: other != bit -> receiver(bit, n) || data(packet(other, _).xs) = receiver(bit, n) || data(xs),
  confirm: has_room(xs) == true -> receiver(bit, n) || acks(xs) = receiver(bit, n) || acks(xs.ack(flip(bit))),
  lose_packet: packet(_, _) = nil,
  lose_ack: ack(_) = nil,
);
start := sender(zero, 0) || receiver(zero, 0) || data(nil) || acks(nil);
print(search::count(search::from(start, Protocol, Equations)));  // => 72116
