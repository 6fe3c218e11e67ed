// options: --max-memory 64M
even := proc(n)(if n == 0 then true else case n of (_ = odd(n - 1)));
odd := rs(n)(0 = false, n = (let m := n - 1; even(m)));
call := proc(f, n)(if n == 0 then return done; return f(f, n - 1));
print(even(10000000), call(call, 10000000));  // => true done
