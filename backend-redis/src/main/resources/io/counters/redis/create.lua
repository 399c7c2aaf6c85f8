-- KEYS[3] is the index, ARGV[1] the cell's entry in it, and the rest its fields.
if not readCell() then
  -- Marks outlive a cell that was evicted or deleted by hand.
  redis.call('ZCARD', KEYS[2])
  write({{'ZADD', KEYS[3], '0', ARGV[1]}, {'UNLINK', KEYS[2]}, {'HSET', KEYS[1], unpack(ARGV, 2)}})
end
return {readCell(), {}}
