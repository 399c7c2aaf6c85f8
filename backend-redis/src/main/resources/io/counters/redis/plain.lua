-- The usual case of step.lua: a plain add of a known writer applies to a sound cell. Redis runs one script at a time, so
-- it comes first, before any function is made. The lengths keep each number exact as a double, or comparable as a text.
if #ARGV == 7 then
  local epoch, writer, sequence, time, low, high, amount = unpack(ARGV)
  local field = 'writer.' .. writer
  local format, found, attributes, value, created, updated, expires, floor, receipt = unpack(redis.call('HMGET', KEYS[1],
    'format', 'epoch', 'attributes', 'value', 'created', 'updated', 'expires', 'floor', field))
  if format == '1' and found == epoch and attributes == '' and value and created and updated and floor and receipt
      and #value < 15 and #amount < 15 and #receipt < 33 and #created == 13 and #updated == 13 and #time == 13
      and (floor == '0' or #floor == 16 and floor:find('^[1-9]%d*$'))
      and (not expires or #expires == 13 and expires:find('^%d+$') and time < expires) then
    local seen = (value .. ' ' .. created .. ' ' .. updated .. ' ' .. receipt)
      :match('^%-?[1-9]%d* [1-9]%d* [1-9]%d* ([1-9]%d*):%-?[1-9]%d*$')
    if seen and #seen == 16 and #sequence == 16 and seen < sequence and low + 0 <= value + 0 and value + 0 <= high + 0 then
      redis.call('HSET', KEYS[1], field, sequence .. ':' .. value, 'value', string.format('%.0f', value + amount),
        'updated', updated < time and time or updated)
      if announces then redis.pcall('SPUBLISH', KEYS[1], '') end
      return value
    end
  end
end
