print(true & x, false & x, x & true, x & false);  // => x false x & true x & false
print(false & raise(not_evaluated));              // => false
