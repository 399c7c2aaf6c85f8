-- Returns the cell, with up to ARGV[1] marks from between each further pair of bounds.
local cell = readCell()
if not cell then return false end
local marks = {}
for i = 2, #ARGV, 2 do
  for _, mark in ipairs(redis.call('ZRANGE', KEYS[2], ARGV[i], ARGV[i + 1], 'BYLEX', 'LIMIT', '0', ARGV[1])) do
    marks[#marks + 1] = mark
  end
end
return {cell, marks}
