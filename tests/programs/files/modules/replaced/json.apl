print("json is loaded");
