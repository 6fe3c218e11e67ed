print(case blue of (red = 1, green = 2));  // error: blue
