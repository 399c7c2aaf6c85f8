-- What the other scripts start with. KEYS[1] is a cell, and KEYS[2], where it is needed, its marks.
-- Lua's numbers are doubles, so a long stays a decimal text.
local function less(a, b)
  local negative = a:byte() == 45
  if negative ~= (b:byte() == 45) then return negative end
  if negative then a, b = b, a end
  return #a < #b or #a == #b and a < b
end

local function checkLong(text, part)
  if text ~= '0' and not (text and text:find('^%-?[1-9]%d*$')
      and (#text < 19 or not (less(text, '-9223372036854775808') or less('9223372036854775807', text)))) then
    error({err = 'DAMAGED ' .. part .. ' '})
  end
end

-- Returns the fields in this order, or nil if there is no cell. A key of another type raises WRONGTYPE.
local function readCell(receiptField, expectedEpoch)
  local cell = redis.call('HMGET', KEYS[1],
    'epoch', 'value', 'created', 'updated', 'expires', 'attributes', 'floor', 'format', receiptField or 'floor')
  local epoch, value, created, updated, expires, attributes, floor, format = unpack(cell)
  if format ~= '1' then
    if redis.call('EXISTS', KEYS[1]) == 0 then return nil end
    checkLong(format, 'format')
    error({err = 'FORMAT ' .. format .. ' '})
  end
  if epoch ~= expectedEpoch then checkLong(epoch, 'epoch') end
  checkLong(value, 'value')
  checkLong(created, 'created')
  checkLong(updated, 'updated')
  checkLong(floor, 'floor')
  if expires then checkLong(expires, 'expires') end
  -- A search for a plain text is quick, and a stock's attribute is long.
  local unescaped = attributes and attributes:find('%', 1, true) and attributes:gsub('%%%x%x', 'x') or attributes
  if attributes ~= '' and (not attributes or ('&' .. unescaped):gsub('&[%w.*_+-]*=[%w.*_+-]*', '') ~= '') then
    error({err = 'DAMAGED attributes '})
  end
  return cell
end

-- Nothing is rolled back, so only the first command may fail. The others' keys have been read, which checks their type.
-- Returns the first command's reply.
local function write(commands)
  for i = 2, #commands do
    if not redis.acl_check_cmd(unpack(commands[i])) then error({err = 'NOPERM the user may not run ' .. commands[i][1]}) end
  end
  local first = redis.call(unpack(commands[1]))
  for i = 2, #commands do redis.call(unpack(commands[i])) end
  -- Only a hint, which a user with no right to the channel goes without.
  if announces then redis.pcall('SPUBLISH', KEYS[1], '') end
  return first
end
