import "modules/absent.apl" as absent;  // rejected: absent.apl
