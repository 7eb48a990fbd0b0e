// Written by bench/run fit-costs.
static constexpr Rates Host = {2.33e+03, 0, 0, 84.2, 32.4, 0};
static constexpr Rates Floor = {3.62e+03, 0, 2.48, 0, 0.301, 12.4};
static constexpr Rates Cleanup = {0, 57.4, 2.22, 0.72, 2, 0};
static constexpr Rates Passes[] = {
    {0, 1.04, 0.5, 0.00149, 0, 0},
    {0, 1.17, 1.01, 0.039, 0.624, 0},
    {0, 8.27, 2.21, 0.0778, 0.2, 0},
    {0, 12.3, 10.3, 5.06, 0, 0},
    {0, 0, 0, 59.6, 0, 0},
};
static constexpr Rates BackEnds[] = {
    {0, 57.4, 6.2, 1.39, 0.032, 15.4},
    {0, 111, 11.2, 6.7, 5.09, 18.1},
    {0, 238, 47, 19, 0, 27.8},
    {0, 366, 0, 37.2, 0, 20.7},
};
