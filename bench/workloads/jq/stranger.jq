# Rewrites an array of orders: paths, streams, encodings, dates and errors.
.[]
| (.day | strptime("%Y-%m-%d") | mktime) as $seconds
| walk(if type == "string" then ascii_upcase | explode | reverse | implode else . end)
| fromstream(tostream)
| del(.items[].price)
| .due = ($seconds + 86400 * 30 | todate)
| .row = ([.id, .customer.name, .paid] | @csv | @base64)
| .link = @uri "/orders?by=\(.customer.name)"
| .number = (try (.note | tonumber) catch "none")
| .leaves = ([leaf_paths] | tojson | length)
