# Reports on an array of orders: selection, grouping, sorting and arithmetic.
def total: [.items[] | .count * .price] | add;

(map(select(.paid) | {city: .customer.city, total: total})
  | group_by(.city)
  | map({city: .[0].city, orders: length, total: (map(.total) | add | floor)})
  | sort_by(-.total)[:50]),
(reduce (.[].items[]) as $item ({}; .[$item.name[:2]] += $item.count)
  | to_entries | max_by(.value)),
([.[].tags[]] | unique | length),
(.[] | select(.note != null and (.items | length) > 2)
  | "\(.id): \(.customer.name) owes \(total | floor)")
