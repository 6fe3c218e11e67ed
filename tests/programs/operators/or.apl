print(true | x, false | x, x | true, x | false);  // => true x x | true x | false
print(true | raise(not_evaluated));               // => true
