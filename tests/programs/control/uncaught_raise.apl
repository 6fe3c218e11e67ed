print(before);      // => before
raise(trouble(1));  // error: trouble(1)
