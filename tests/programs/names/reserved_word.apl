of := 1;  // rejected: of
