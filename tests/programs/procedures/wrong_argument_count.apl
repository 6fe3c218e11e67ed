f := proc(a, b)(a);
print(list::map([1], f));  // error: argument
