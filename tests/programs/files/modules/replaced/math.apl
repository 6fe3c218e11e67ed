export abs := proc(x)(replaced(x));
