-- Everyday Lua: tables, strings, closures, methods and arithmetic.
-- Usage: lua everyday.lua TEXT SEED
local path, seed = arg[1], tonumber(arg[2])

local function random(limit)
  seed = (seed * 1103515245 + 12345) % 2147483648
  return seed // 256 % limit + 1
end

local function concordance()
  local counts, followers, words, previous = {}, {}, {}, "."
  for line in io.lines(path) do
    for word in line:lower():gmatch("%a+") do
      if not counts[word] then words[#words + 1] = word end
      counts[word] = (counts[word] or 0) + 1
      followers[previous] = followers[previous] or {}
      table.insert(followers[previous], word)
      previous = word
    end
  end
  table.sort(words, function(a, b)
    if counts[a] ~= counts[b] then return counts[a] > counts[b] end
    return a < b
  end)
  for rank = 1, 200 do
    print(string.format("%4d %-14s %6d", rank, words[rank], counts[words[rank]]))
  end
  local word = words[1]
  for _ = 1, 3000 do
    local line = {}
    for i = 1, 12 do
      local choices = followers[word] or words
      word = choices[random(#choices)]
      line[i] = i == 1 and word:sub(1, 1):upper() .. word:sub(2) or word
    end
    print(table.concat(line, " "))
  end
  return words
end

local function edit_distance(a, b)
  local above = {}
  for j = 0, #b do above[j] = j end
  for i = 1, #a do
    local row, letter = { [0] = i }, a:byte(i)
    for j = 1, #b do
      local change = above[j - 1] + (letter == b:byte(j) and 0 or 1)
      row[j] = math.min(above[j] + 1, row[j - 1] + 1, change)
    end
    above = row
  end
  return above[#b]
end

local function suggest_spellings(words)
  for _ = 1, 16 do
    local typo, best, least = words[random(#words)] .. "e", nil, math.huge
    for i = 1, 700 do
      local distance = edit_distance(typo, words[i])
      if distance < least then best, least = words[i], distance end
    end
    print(typo, best, least)
  end
end

local Heap = {}
Heap.__index = Heap

function Heap.new() return setmetatable({ size = 0 }, Heap) end

function Heap:push(item)
  self.size = self.size + 1
  local at = self.size
  while at > 1 and self[at // 2].cost > item.cost do
    self[at], at = self[at // 2], at // 2
  end
  self[at] = item
end

function Heap:pop()
  local top, last, at = self[1], self[self.size], 1
  self.size = self.size - 1
  while at * 2 <= self.size do
    local child = at * 2
    if child < self.size and self[child + 1].cost < self[child].cost then
      child = child + 1
    end
    if self[child].cost >= last.cost then break end
    self[at], at = self[child], child
  end
  self[at] = last
  return top
end

local function shortest_paths(towns)
  local roads = {}
  for town = 1, towns do
    roads[town] = {}
    for i = 1, 1 + random(5) do
      roads[town][i] = { to = random(towns), length = random(900) / 10 }
    end
  end
  local costs, queue, total = {}, Heap.new(), 0
  queue:push({ town = 1, cost = 0 })
  while queue.size > 0 do
    local here = queue:pop()
    if not costs[here.town] then
      costs[here.town] = here.cost
      for _, road in ipairs(roads[here.town]) do
        queue:push({ town = road.to, cost = here.cost + road.length })
      end
    end
  end
  for _, cost in pairs(costs) do total = total + math.floor(cost) end
  print("paths", total)
end

local function flock(count, steps)
  local birds = {}
  for i = 1, count do birds[i] = { x = random(99), y = random(99), u = 0, v = 0 } end
  for _ = 1, steps do
    for _, bird in ipairs(birds) do
      for j = 1, count do
        local dx, dy = birds[j].x - bird.x, birds[j].y - bird.y
        local distance = math.sqrt(dx * dx + dy * dy) + 0.1
        local pull = distance < 5 and -0.02 or 0.001
        bird.u, bird.v = bird.u + pull * dx / distance, bird.v + pull * dy / distance
      end
      bird.x, bird.y = bird.x + bird.u, bird.y + bird.v
    end
  end
  print(string.format("flock %.3f %.3f", birds[1].x, birds[1].y))
end

-- Compiles a random formula to closures.
local function formula(depth)
  if depth == 0 then
    local constant = random(9)
    return function(x) return x + constant end
  end
  local left, right = formula(depth - 1), formula(random(depth) - 1)
  if random(2) == 1 then return function(x) return left(x) - right(x) end end
  return function(x) return left(x) * right(x) % 1009 end
end

suggest_spellings(concordance())
shortest_paths(9000)
flock(60, 80)
for _ = 1, 60 do
  local evaluate, sum = formula(9), 0
  for x = 1, 150 do sum = sum + evaluate(x) end
  print("formula " .. sum)
end
