// The difference of two addresses is one polynomial in the iteration numbers of
// both accesses. Loop by loop, outermost first:
//
//   split it into one subscript for each dimension of the array
//   ZIV, GCD:  can a subscript's terms add up to its constant at all?
//   Banerjee:  can they within the bounds and the directions chosen so far?
//   SIV:       a subscript `i - i' = d` fixes this loop's distance;
//              otherwise try <, = and > in turn
//
// Dimensions come from the strides and the bounds, never from the types: in the
// IR, a[0][n] may well be a[1][0].

#include "SubscriptTests.h"

using namespace llvm;
using namespace rbc;

/// After this many choices of direction, the remaining loops get `*`.
static constexpr unsigned MaxChoices = 128;

using Subscripts = SmallVector<Subscript, 2>;

/// Rewrites `stride * row + column` as two subscripts, if column < stride.
static std::optional<std::pair<Subscript, Subscript>>
splitDimension(const Subscript &S, const Inequalities &Facts) {
  SmallVector<Polynomial::Term, 4> Strides;
  for (const Polynomial::Term &T : S.Difference.terms()) {
    SmallVector<Variable, 4> Factors = Polynomial::unpack(T.Factors);
    if (!IterationSpace::depthOf(Factors[0]) && Factors.size() == 1 &&
        std::abs(T.Coefficient) == 1)
      continue;
    Polynomial::Term Stride = {
        Polynomial::pack(MutableArrayRef(Factors).drop_front()),
        std::abs(T.Coefficient)};
    if ((Stride.Factors || Stride.Coefficient > 1) &&
        !is_contained(Strides, Stride))
      Strides.push_back(Stride);
  }

  for (const Polynomial::Term &T : Strides) {
    Polynomial Stride = Polynomial::term(T.Factors, T.Coefficient);
    Polynomial Rows = S.Difference.quotient(T);
    int64_t Near = T.Factors ? 0 : divideFloorSigned(S.Low, T.Coefficient);
    for (int64_t Shift : {0, 1, -1}) {
      Polynomial Row = Rows - Near - Shift;
      Polynomial Column = S.Difference - Stride * Row;
      if (Facts.provesPositive(Column + Stride - S.High) &&
          Facts.provesPositive(Stride + S.Low - Column))
        return {{{Row}, {Column, S.Low, S.High}}};
    }
  }
  return std::nullopt;
}

/// Appends the simplest subscripts that \p S implies. False if it cannot hold.
static bool simplify(Subscript S, const Inequalities &Facts, Subscripts &Out,
                     unsigned SplitsLeft = 4) {
  int64_t Offset = S.Difference.constant();
  Polynomial Low = Polynomial(S.Low) - Offset,
             High = Polynomial(S.High) - Offset;
  if (!S.Difference.isValid() || !Low.isValid() || !High.isValid())
    return true;
  if (S.Difference.isConstant())
    return Low.constant() <= 0 && High.constant() >= 0;

  int64_t Divisor = S.Difference.gcd();
  S = {S.Difference.quotient({0, Divisor}),
       divideCeilSigned(Low.constant(), Divisor),
       divideFloorSigned(High.constant(), Divisor)};
  if (S.Low > S.High || Facts.provesPositive(S.Difference - S.High) ||
      Facts.provesPositive(-S.Difference + S.Low))
    return false;

  if (SplitsLeft)
    if (auto Parts = splitDimension(S, Facts))
      return simplify(Parts->first, Facts, Out, SplitsLeft - 1) &&
             simplify(Parts->second, Facts, Out, SplitsLeft - 1);
  Out.push_back(S);
  return true;
}

namespace {

class DirectionSearch {
public:
  DirectionSearch(const IterationSpace &Space, unsigned FirstDepth,
                  unsigned LastDepth)
      : Space(Space), FirstDepth(FirstDepth), LastDepth(LastDepth) {}

  void search(ArrayRef<Subscript> Given, Inequalities Facts) {
    Subscripts Simple;
    if (Facts.isEmpty() || !all_of(Given, [&](const Subscript &S) {
          return simplify(S, Facts, Simple);
        }))
      return;
    // Each subscript narrows the space for the others.
    for (const Subscript &S : Simple) {
      Facts.assume(S.Difference - S.Low);
      Facts.assume(-S.Difference + S.High);
    }
    if (Facts.isEmpty())
      return;

    unsigned Depth = FirstDepth + Chosen.size();
    if (Depth > LastDepth) {
      Found.push_back(Chosen);
      return;
    }
    auto VariesHere = [&](const Subscript &S) {
      return S.Difference.mentions(
          [&](Variable V) { return IterationSpace::depthOf(V) == Depth; });
    };
    if (std::optional<int64_t> Distance = fixedDistance(Simple, Depth))
      return chooseDistance(*Distance, Simple, Facts);
    if (none_of(Simple, VariesHere) || ++Choices > MaxChoices)
      return choose({}, Simple, Facts);
    chooseSign(+1, Simple, Facts);
    chooseDistance(0, Simple, Facts);
    chooseSign(-1, Simple, Facts);
  }

  SmallVector<DirectionVector, 1> Found;

private:
  /// The strong SIV test.
  std::optional<int64_t> fixedDistance(ArrayRef<Subscript> All,
                                       unsigned Depth) const {
    Polynomial Distance = Space.distanceAt(Depth);
    for (const Subscript &S : All)
      for (int64_t Sign : {1, -1})
        if (S.Low == S.High &&
            (S.Difference * Sign).terms() == Distance.terms())
          return S.Low * Sign;
    return std::nullopt;
  }

  void choose(Direction D, ArrayRef<Subscript> All, const Inequalities &Facts) {
    Chosen.push_back(D);
    search(All, Facts);
    Chosen.pop_back();
  }

  void chooseSign(int64_t Sign, ArrayRef<Subscript> All, Inequalities Facts) {
    Facts.assume(Space.distanceAt(FirstDepth + Chosen.size()) * Sign - 1);
    choose({Sign > 0 ? Direction::Before : Direction::After, std::nullopt}, All,
           Facts);
  }

  void chooseDistance(int64_t Distance, Subscripts All, Inequalities Facts) {
    auto Pairs = Space.pairsAt(FirstDepth + Chosen.size());
    // Opaque values agree only if the two share this very iteration.
    if (Distance != 0 || any_of(Chosen, [](const Direction &D) {
          return D.Possible != Direction::Same;
        }))
      Pairs.truncate(1);
    for (auto [Source, Sink] : Pairs) {
      Polynomial Value = Polynomial::variable(Source) + Distance;
      Facts.assumeZero(Polynomial::variable(Sink) - Value);
      for (Subscript &S : All)
        S.Difference = S.Difference.substitute(Sink, Value);
    }
    choose({Distance > 0   ? Direction::Before
            : Distance < 0 ? Direction::After
                           : Direction::Same,
            Distance},
           All, Facts);
  }

  const IterationSpace &Space;
  unsigned FirstDepth, LastDepth, Choices = 0;
  DirectionVector Chosen;
};

} // namespace

SmallVector<DirectionVector, 1> rbc::findDirections(const Subscript &Overlap,
                                                    const IterationSpace &Space,
                                                    unsigned FirstDepth,
                                                    unsigned LastDepth) {
  DirectionSearch Search(Space, FirstDepth, LastDepth);
  Search.search(Overlap, Space.Facts);
  return std::move(Search.Found);
}
