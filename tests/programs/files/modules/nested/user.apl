import "../counter.apl" as counter;
export twice := 2 * counter::answer;
