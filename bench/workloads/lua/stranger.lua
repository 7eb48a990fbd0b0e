-- What everyday.lua never uses: coroutines, errors, metamethods, bit operations,
-- varargs, substitution, packing, UTF-8, `load` and the generational collector.
-- Usage: lua stranger.lua TEXT SEED
collectgarbage("generational")
math.randomseed(tonumber(arg[2]))
local file <close> = assert(io.open(arg[1]))
local text = file:read(700000)

local function pipeline()
  local sentences = coroutine.wrap(function()
    for sentence in text:gmatch("%f[%u][^.]-%.") do coroutine.yield(sentence) end
  end)
  local letters = coroutine.wrap(function()
    for sentence in sentences do
      for _, code in utf8.codes(sentence) do coroutine.yield(code) end
    end
  end)
  local crc = 0xFFFFFFFF
  for code in letters do
    crc = crc ~ code
    crc = (crc >> 4) ~ (0xEDB88320 & -(crc & 1)) ~ (crc << 7 & 0xFFFF)
  end
  print("checksum", crc)
end

local function rewrite()
  local swapped = text:gsub("(%w+) (%w+)", "%2 (%1)")
  local greek = swapped:gsub("%b()", function(group)
    return utf8.char(0x3B1 + #group % 24):rep(2) .. group:reverse()
  end)
  print(utf8.len(greek), select(2, greek:gsub("[aeiou]", { a = "4", e = "3" })))
end

local function records()
  local sum = 0
  for i = 1, 130000 do
    local packed = string.pack("<i4s1d", i, text:sub(i, i + 7), math.random())
    local key, name, share = string.unpack("<i4s1d", packed)
    local ok, problem = pcall(function(...)
      if select("#", ...) + key % 5 == 3 then error({ code = #name }) end
      return table.unpack(table.pack(...))
    end, key, name, share)
    sum = sum + (ok and 1 or problem.code)
  end
  print("records", sum)
end

local function complex_numbers()
  local meta = {}
  local function new(re, im) return setmetatable({ re, im }, meta) end
  meta.__add = function(a, b) return new(a[1] + b[1], a[2] + b[2]) end
  meta.__mul = function(a, b)
    return new(a[1] * b[1] - a[2] * b[2], a[1] * b[2] + a[2] * b[1])
  end
  meta.__len = function(a) return (a[1] ^ 2 + a[2] ^ 2) ^ 0.5 end
  meta.__lt = function(a, b) return #a < #b end
  local bound, seen = new(2, 0), setmetatable({}, { __mode = "k" })
  for y = -1, 1, 0.025 do
    for x = -2, 0.5, 0.04 do
      local z, c, steps = new(0, 0), new(x, y), 0
      repeat z, steps = z * z + c, steps + 1 until bound < z or steps == 50
      seen[z] = steps
      io.write(string.char(33 + steps))
    end
    io.write("\n")
  end
end

local function templates()
  local sum = 0
  for i = 1, 10000 do
    local source = ([[
      local total, names = 0, { first = %q, 0x%x, 1.5e3 }
      for i = 1, 3 do
        if i %% 2 == 0 and #names.first > 2 then goto continue end
        total = total + names[1] * i -- odd turns only
        ::continue::
      end
      return total]]):format(text:sub(i, i + 20), i)
    sum = sum + load(string.dump(load(source)), "copy", "b")()
  end
  print("templates", sum)
end

pipeline()
rewrite()
records()
complex_numbers()
templates()
