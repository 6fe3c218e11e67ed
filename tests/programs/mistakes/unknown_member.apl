print(list::revers([1]));  // rejected: reverse
