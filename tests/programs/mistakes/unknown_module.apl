print(lists::reverse([1]));  // rejected: lists
