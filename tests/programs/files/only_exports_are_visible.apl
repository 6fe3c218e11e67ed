import "modules/counter.apl" as counter;
print(counter::secret);  // rejected: secret
