-- CellRecord.step. A fence's arguments end after the time, and a plain add's after the amount. From the twelfth on, four
-- describe each guarded mark: its name and, if it is to be written, its delta, offset and expiry. A dash stands for none.
local epoch, writer, sequence, time, low, high, amount, assigns, expires, required, given = unpack(ARGV, 1, 11)
local RECEIPT = 'writer.'

-- Splits a long into billions and the rest, each with its sign. A double holds either exactly.
local function split(text)
  return tonumber(text:sub(1, -10)) or 0, tonumber(text:sub(-9):match('%d+')) * (text:byte() == 45 and -1 or 1)
end

-- Adds as Java does, wrapping around.
local function add(a, b)
  if #a < 15 and #b < 15 then return string.format('%.0f', a + b) end
  local aBillions, aRest = split(a)
  local bBillions, bRest = split(b)
  local billions, rest = aBillions + bBillions, aRest + bRest
  if math.abs(billions) < 1e6 then return string.format('%.0f', billions * 1e9 + rest) end
  local sign = billions < 0 and -1 or 1
  local sum = string.format('%.0f%09.0f', billions + sign * math.floor(sign * rest / 1e9), sign * rest % 1e9)
  if less(MAX, sum) then return add(sum, '-18446744073709551616') end
  if less(sum, MIN) then return add(sum, '18446744073709551616') end
  return sum
end

local function parseReceipt(text)
  local seen, before = text:match('^(.*):(.*)$')
  checkLong(seen, 'receipt')
  if before ~= '' then checkLong(before, 'receipt') end
  return seen, before
end

-- Returns the sequence in each receipt's field, and the sequences in order. There are at most 500.
local function readReceipts()
  local fields, byField, sequences = redis.call('HGETALL', KEYS[1]), {}, {}
  for i = 1, #fields, 2 do
    if fields[i]:sub(1, #RECEIPT) == RECEIPT then
      byField[fields[i]] = parseReceipt(fields[i + 1])
      sequences[#sequences + 1] = byField[fields[i]]
    end
  end
  table.sort(sequences, less)
  return byField, sequences
end

local function parseAttributes(text, into)
  for name, value in text:gmatch('([^&=]*)=([^&]*)') do into[name] = value end
  return into
end

local cell = readCell(RECEIPT .. writer)
if not cell or cell.epoch ~= epoch then return {'gone'} end

local seen, before
if cell.receipt then seen, before = parseReceipt(cell.receipt) end
if seen == sequence then return before == '' and {'voided'} or before end
if not less(seen or cell.floor, sequence) then
  local _, sequences = readReceipts()
  local newest = sequences[#sequences] or cell.floor
  return {'forgotten', less(newest, cell.floor) and cell.floor or newest}
end

local fields = {'HSET', KEYS[1], RECEIPT .. writer, sequence .. ':' .. (amount and cell.value or '')}
local commands = {fields}
local function set(field, text)
  fields[#fields + 1] = field
  fields[#fields + 1] = text
end

if amount then
  local holds = not (cell.expires and not less(time, cell.expires) or less(cell.value, low) or less(high, cell.value))
  if required and required .. given ~= '' then
    local attributes, texts = parseAttributes(cell.attributes, {}), {}
    for name, value in pairs(parseAttributes(required, {})) do holds = holds and (attributes[name] or '') == value end
    if given ~= '' then
      for name, value in pairs(parseAttributes(given, attributes)) do texts[#texts + 1] = name .. '=' .. value end
      set('attributes', table.concat(texts, '&'))
    end
  end

  local found = {}
  for i = 12, #ARGV, 4 do
    local name, delta, offset, expiry = unpack(ARGV, i, i + 3)
    local old = redis.call('ZRANGE', KEYS[2], '[' .. name .. ' ', '(' .. name .. '!', 'BYLEX', 'LIMIT', '0', '1')[1]
    if old then
      local oldDelta, oldResult, oldExpiry = old:match('^%S* (%S+) (%S+) (%S+)$')
      checkLong(oldDelta, 'mark')
      if oldResult ~= '-' then checkLong(oldResult, 'mark') end
      if oldExpiry ~= '-' then checkLong(oldExpiry, 'mark') end
      found[#found + 1] = old
      holds = holds and oldExpiry ~= '-' and not less(time, oldExpiry)
    end
    local new = delta ~= '-' and table.concat({name, delta, offset == '-' and '-' or add(cell.value, offset), expiry}, ' ')
    if new and new ~= old then
      -- In this order the key never vanishes, which in a slot that is moving would fail the next command.
      commands[#commands + 1] = {'ZADD', KEYS[2], '0', new}
      if old then commands[#commands + 1] = {'ZREM', KEYS[2], old} end
    end
  end
  if not holds then return {'refused', snapshot(cell, found)} end

  set('value', assigns == 'true' and amount or add(cell.value, amount))
  if less(cell.updated, time) then set('updated', time) end
  if expires and expires ~= '-' and (not cell.expires or less(cell.expires, expires)) then set('expires', expires) end
end

-- Receipts.pruned, by a writer that is new to the cell.
if not seen then
  local byField, sequences = readReceipts()
  local dropped = #sequences >= 500 and #sequences - 400 or 0
  local stale = add(time, '-600000') .. '000'
  while dropped < #sequences and less(sequences[dropped + 1], stale == '0000' and '0' or stale) do dropped = dropped + 1 end
  if dropped > 0 then
    local cut = sequences[dropped]
    for field, its in pairs(byField) do
      if not less(cut, its) then commands[#commands + 1] = {'HDEL', KEYS[1], field} end
    end
    if less(cell.floor, cut) then set('floor', cut) end
  end
end

write(commands)
return amount and cell.value or {'voided'}
