print(~true, ~false, ~x, ~(1 == 2));  // => false true ~x true
