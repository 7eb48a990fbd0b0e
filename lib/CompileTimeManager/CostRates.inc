// Written by bench/run fit-costs.
static constexpr Rates Host = {3.08e+03, 248, 0, 95.9, 11.6, 0};
static constexpr Rates Floor = {68.7, 109, 0, 0, 0, 0.377};
static constexpr Rates Cleanup = {0, 46.9, 5.52, 0, 3.44, 0};
static constexpr Rates Passes[] = {
    {0, 1, 0.621, 0.0223, 0, 0},
    {0, 0, 2.08, 0.0651, 0.991, 0},
    {0, 9.32, 2.48, 0.0742, 0, 0},
    {0, 27.1, 5.49, 5.71, 0, 0},
    {0, 52.9, 0, 37.1, 0, 0},
};
static constexpr Rates BackEnds[] = {
    {0, 56.2, 9.3, 1.74, 0.837, 14.6},
    {0, 105, 15.3, 8.2, 0, 20.2},
    {0, 325, 28, 19.9, 6.85, 33.7},
    {0, 568, 0, 35.1, 0, 1.7},
};
