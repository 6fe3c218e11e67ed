// options: --max-steps 1000000
n := 0;
f := proc(k)(if k == 0 then 0 else 1 + f(k - 1));
system::within_limits(proc()(while true do n := n + f(7)));
print(n);  // => 777749
io::exit(0);
