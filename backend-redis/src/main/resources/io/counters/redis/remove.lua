-- KEYS[3] is the index, and ARGV[1] the cell's entry in it. Spares a cell whose epoch is not ARGV[2].
-- Returns how many marks and entries went.
local cell = readCell()
if cell and cell[1] ~= ARGV[2] then return 0 end
local marks = redis.call('ZCARD', KEYS[2])
return marks + write({{'ZREM', KEYS[3], ARGV[1]}, {'UNLINK', KEYS[1], KEYS[2]}})
