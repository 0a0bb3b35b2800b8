from solutions.mistakes import also_right, mistake


@also_right
def part_by_part(
    requests: int, input_tokens: int, output_tokens: int, input_price: float, output_price: float
) -> float:
    sent, received = requests * input_tokens / 1e6, requests * output_tokens / 1e6
    return sent * input_price + received * output_price


@mistake("The reply is missing from the bill. Add the output tokens at their own price.")
def output_not_charged(
    requests: int, input_tokens: int, output_tokens: int, input_price: float, output_price: float
) -> float:
    return requests * input_tokens * input_price / 1e6


@mistake("It looks as if output is charged at the input's price. Each has its own.")
def one_price_for_both(
    requests: int, input_tokens: int, output_tokens: int, input_price: float, output_price: float
) -> float:
    return requests * (input_tokens + output_tokens) * input_price / 1e6


@mistake("The two prices have changed places.")
def prices_swapped(
    requests: int, input_tokens: int, output_tokens: int, input_price: float, output_price: float
) -> float:
    return requests * (input_tokens * output_price + output_tokens * input_price) / 1e6


@mistake("This is 1,000 times too much. The prices are for a million tokens.")
def price_a_thousand(
    requests: int, input_tokens: int, output_tokens: int, input_price: float, output_price: float
) -> float:
    return requests * (input_tokens * input_price + output_tokens * output_price) / 1e3


@mistake("This is a million times too much. The prices are for a million tokens.")
def price_a_token(
    requests: int, input_tokens: int, output_tokens: int, input_price: float, output_price: float
) -> float:
    return requests * (input_tokens * input_price + output_tokens * output_price)


@mistake("This is the cost of one request. Multiply by `requests`.")
def one_request_only(
    requests: int, input_tokens: int, output_tokens: int, input_price: float, output_price: float
) -> float:
    return (input_tokens * input_price + output_tokens * output_price) / 1e6


@mistake("Only the input is multiplied by `requests`. Put brackets round the sum.")
def brackets_missing(
    requests: int, input_tokens: int, output_tokens: int, input_price: float, output_price: float
) -> float:
    return (requests * input_tokens * input_price + output_tokens * output_price) / 1e6


@mistake("It looks as if you round to cents. Leave that to whoever prints the sum.")
def rounded_to_cents(
    requests: int, input_tokens: int, output_tokens: int, input_price: float, output_price: float
) -> float:
    return round(requests * (input_tokens * input_price + output_tokens * output_price) / 1e6, 2)


@mistake("`//` drops everything after the point. Divide with `/`.")
def whole_dollars(
    requests: int, input_tokens: int, output_tokens: int, input_price: float, output_price: float
) -> float:
    return requests * (input_tokens * input_price + output_tokens * output_price) // 1e6


@mistake("This is a tenth of the cost. A million is `1e6`; `10e6` is ten million.")
def ten_million(
    requests: int, input_tokens: int, output_tokens: int, input_price: float, output_price: float
) -> float:
    return requests * (input_tokens * input_price + output_tokens * output_price) / 10e6
