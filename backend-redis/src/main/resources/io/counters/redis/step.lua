-- CellRecord.step. A fence's arguments end after the time, and a plain add's after the amount. From the twelfth on, four
-- describe each guarded mark: its name and, if it is to be written, its delta, offset and expiry. A dash stands for none.
-- Each function and table is made anew on every call, so a plain add makes few.
local epoch, writer, sequence, time, low, high, amount, assigns, expiry, required, given = unpack(ARGV, 1, 11)

-- Adds as Java does, wrapping around. A double holds a long's billions exactly, and its rest.
local function add(a, b)
  if #a < 15 and #b < 15 then return string.format('%.0f', a + b) end
  local billions, rest = 0, 0
  for _, text in ipairs({a, b}) do
    billions = billions + (tonumber(text:sub(1, -10)) or 0)
    rest = rest + text:sub(-9):match('%d+') * (text:byte() == 45 and -1 or 1)
  end
  if math.abs(billions) < 1e6 then return string.format('%.0f', billions * 1e9 + rest) end
  local sign = billions < 0 and -1 or 1
  local sum = string.format('%.0f%09.0f', billions + sign * math.floor(sign * rest / 1e9), sign * rest % 1e9)
  if less('9223372036854775807', sum) then return add(sum, '-18446744073709551616') end
  if less(sum, '-9223372036854775808') then return add(sum, '18446744073709551616') end
  return sum
end

local function parseReceipt(text)
  local seen, before = text:match('^([^:]*):(.*)$')
  checkLong(seen, 'receipt')
  if before ~= '' then checkLong(before, 'receipt') end
  return seen, before
end

local receiptField = 'writer.' .. writer
local cell = readCell(receiptField, epoch)
if not cell or cell[1] ~= epoch then return {'gone'} end
local _, value, _, updated, expires, attributes, floor, _, receipt = unpack(cell)

local seen, before
if receipt then seen, before = parseReceipt(receipt) end
if seen == sequence then return before == '' and {'voided'} or before end

-- The sequence in each receipt's field, and the sequences in order. There are at most 500.
local byField, sequences
local isNew = less(seen or floor, sequence)
if not (seen and isNew) then
  local all = redis.call('HGETALL', KEYS[1])
  byField, sequences = {}, {}
  for i = 1, #all, 2 do
    if all[i]:find('^writer%.') then
      byField[all[i]] = parseReceipt(all[i + 1])
      sequences[#sequences + 1] = byField[all[i]]
    end
  end
  table.sort(sequences, less)
  local newest = sequences[#sequences] or floor
  if not isNew then return {'forgotten', less(newest, floor) and floor or newest} end
end

local fields = {'HSET', KEYS[1], receiptField, sequence .. ':' .. (amount and value or ''), 'value', value, 'updated', updated}
local commands = {fields}

if amount then
  local holds = not (expires and not less(time, expires) or less(value, low) or less(high, value))
  local found
  if required then
    local merged, texts = {}, {}
    for name, text in attributes:gmatch('([^&=]*)=([^&]*)') do merged[name] = text end
    for name, text in required:gmatch('([^&=]*)=([^&]*)') do holds = holds and (merged[name] or '') == text end
    if given ~= '' then
      for name, text in given:gmatch('([^&=]*)=([^&]*)') do merged[name] = text end
      for name, text in pairs(merged) do texts[#texts + 1] = name .. '=' .. text end
      fields[#fields + 1], fields[#fields + 2] = 'attributes', table.concat(texts, '&')
    end
    if expiry ~= '-' and (not expires or less(expires, expiry)) then
      fields[#fields + 1], fields[#fields + 2] = 'expires', expiry
    end

    found = {}
    for i = 12, #ARGV, 4 do
      local name, delta, offset, newExpiry = unpack(ARGV, i, i + 3)
      local old = redis.call('ZRANGE', KEYS[2], '[' .. name .. ' ', '(' .. name .. '!', 'BYLEX', 'LIMIT', '0', '1')[1]
      if old then
        local oldDelta, oldResult, oldExpiry = old:match('^%S* (%S+) (%S+) (%S+)$')
        checkLong(oldDelta, 'mark')
        if oldResult ~= '-' then checkLong(oldResult, 'mark') end
        if oldExpiry ~= '-' then checkLong(oldExpiry, 'mark') end
        found[#found + 1] = old
        holds = holds and oldExpiry ~= '-' and not less(time, oldExpiry)
      end
      local new = delta ~= '-' and table.concat({name, delta, offset == '-' and '-' or add(value, offset), newExpiry}, ' ')
      if new and new ~= old then
        -- In this order the key never vanishes, which in a slot that is moving would fail the next command.
        commands[#commands + 1] = {'ZADD', KEYS[2], '0', new}
        if old then commands[#commands + 1] = {'ZREM', KEYS[2], old} end
      end
    end
  end
  if not holds then return {'refused', {cell, found or {}}} end

  fields[6] = assigns == 'true' and amount or add(value, amount)
  if less(updated, time) then fields[8] = time end
end

-- Receipts.pruned, by a writer that is new to the cell.
if not seen then
  local dropped = #sequences >= 500 and #sequences - 400 or 0
  local stale = time == '600000' and '0' or add(time, '-600000') .. '000'
  while dropped < #sequences and less(sequences[dropped + 1], stale) do dropped = dropped + 1 end
  if dropped > 0 then
    local cut = sequences[dropped]
    for field, its in pairs(byField) do
      if not less(cut, its) then commands[#commands + 1] = {'HDEL', KEYS[1], field} end
    end
    if less(floor, cut) then fields[#fields + 1], fields[#fields + 2] = 'floor', cut end
  end
end

write(commands)
return amount and value or {'voided'}
