-- Runs one command on one key. Unlike the bare command, it is refused by a replica.
return redis.call(ARGV[1], KEYS[1], unpack(ARGV, 2))
