print(a..b..c);  // rejected: ..
