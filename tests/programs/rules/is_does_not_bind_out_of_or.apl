print(if f(1) is f(?y) | false then y else no);  // => y
print(if ~(f(1) is g(?y)) then y else no);       // => y
