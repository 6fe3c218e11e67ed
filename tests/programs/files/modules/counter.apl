marks unify;
print("loading");
secret := 41;
export answer := secret + 1;
export wrapped := proc(x)(unify(x));
