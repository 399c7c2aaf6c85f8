-- What the other scripts start with. KEYS[1] is a cell, and KEYS[2], where it is needed, its marks.
-- Lua's numbers are doubles, so a long stays a decimal text.
local MIN, MAX = '-9223372036854775808', '9223372036854775807'

local function less(a, b)
  local negative = a:byte() == 45
  if negative ~= (b:byte() == 45) then return negative end
  if negative then a, b = b, a end
  return #a < #b or #a == #b and a < b
end

local function damaged(part)
  error({err = 'DAMAGED ' .. part .. ' '})
end

local function checkLong(text, part)
  if text ~= '0' and not (text and text:find('^%-?[1-9]%d*$') and (#text < 19 or not (less(text, MIN) or less(MAX, text)))) then
    damaged(part)
  end
end

-- Returns nil if there is no cell. A key of another type raises WRONGTYPE.
local function readCell(receiptField)
  local format, epoch, value, created, updated, expires, attributes, floor, receipt = unpack(redis.call('HMGET', KEYS[1],
    'format', 'epoch', 'value', 'created', 'updated', 'expires', 'attributes', 'floor', receiptField or 'floor'))
  if format ~= '1' then
    if redis.call('EXISTS', KEYS[1]) == 0 then return nil end
    checkLong(format, 'format')
    error({err = 'FORMAT ' .. format .. ' '})
  end
  checkLong(epoch, 'epoch')
  checkLong(value, 'value')
  checkLong(created, 'created')
  checkLong(updated, 'updated')
  checkLong(floor, 'floor')
  if expires then checkLong(expires, 'expires') end
  if attributes ~= '' and (not attributes or ('&' .. attributes):gsub('%%%x%x', 'x'):gsub('&[%w.*_+-]*=[%w.*_+-]*', '') ~= '') then
    damaged('attributes')
  end
  return {epoch = epoch, value = value, created = created, updated = updated, expires = expires, attributes = attributes,
    floor = floor, receipt = receipt}
end

local function snapshot(cell, marks)
  return {cell.epoch, cell.value, cell.created, cell.updated, cell.expires or '-', cell.attributes, marks}
end

-- Nothing is rolled back, so only the first command may fail. The others' keys have been read, which checks their type.
local function write(commands)
  for i = 2, #commands do
    if not redis.acl_check_cmd(unpack(commands[i])) then error({err = 'NOPERM the user may not run ' .. commands[i][1]}) end
  end
  for i = 1, #commands do redis.call(unpack(commands[i])) end
  -- Only a hint, which a user with no right to the channel goes without.
  redis.pcall('SPUBLISH', KEYS[1], '')
end
