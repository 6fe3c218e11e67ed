for i in 1..2 do list::map([i], proc(x)(break));  // rejected: break
