export sort Verdict = holds | fails(Int);
export decide := proc(n: Int)(if n > 0 then holds else fails(n));
