import rules::{memo};

fibonacci := proc(limit)(
  let fib := rules::memo(proc(n)(if n < 2 then n else fib(n - 1) + fib(n - 2)));
  fib(limit)
);
print(fibonacci(90));  // => 2880067194370816120

print(proc()(let down := memo(proc(n)(if n == 0 then done else down(n - 1))); down(3))());  // => done

// An older function of the name is the one that is called.
print(proc(f)(let f := memo(proc(n)(f(n) + 1)); f(3))(proc(n)(n * n)));  // => 10

// In any other call the name is not yet bound, so it is a symbol.
print(proc()(let node := list::map([1, 2], proc(n)(node(n))); node)());  // => [node(1), node(2)]
