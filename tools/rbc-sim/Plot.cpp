#include "Plot.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <cmath>

using namespace llvm;
using namespace rbc::machine;

// In pixels: the margins around the chart, and its size.
static constexpr double Left = 100, Top = 40, Bottom = 50, Right = 30;
static constexpr double MinWidth = 480, Height = 300;
static constexpr double LineHeight = 18, LetterWidth = 7;
static constexpr StringLiteral Colours[] = {"#1f5fa8", "#d9730d", "#3a9d5d",
                                            "#b0479f", "#7a5c2e", "#d23b3b",
                                            "#667080"};

static void drawText(raw_ostream &OS, double X, double Y, StringRef Anchor,
                     StringRef Text) {
  OS << formatv(R"(<text x="{0:F1}" y="{1:F1}" text-anchor="{2}">)", X, Y,
                Anchor);
  std::string Printable = json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text);
  erase_if(Printable, [](unsigned char C) { return C < ' '; });
  printHTMLEscaped(Printable, OS);
  OS << "</text>\n";
}

/// 1, 2 or 5 times a power of ten, of which at most five reach \p Largest.
static double tickStep(double Largest) {
  if (!(Largest > 0))
    return 1;
  double Power = std::pow(10, std::floor(std::log10(Largest / 5)));
  for (double Factor : {1, 2, 5})
    if (5 * Factor * Power >= Largest)
      return Factor * Power;
  return 10 * Power;
}

Expected<std::string> rbc::machine::plot(const ResultTable &Results,
                                         const std::string &Key) {
  double Largest = 0;
  bool IsKnown = false;
  for (const ResultTable::Row &R : Results.Rows) {
    IsKnown |= R.number(Key).has_value();
    Largest = std::max(Largest, R.number(Key).value_or(0));
  }
  if (!IsKnown)
    return createStringError("-plot-key: the results have no number '" + Key +
                             "'; the keys are the columns of -csv");
  const Axis &Along = Results.Axes.front();
  size_t NumLines = Results.Rows.size() / Along.Values.size();
  double Slot = MinWidth / Along.Values.size();
  for (StringRef Value : Along.Values)
    Slot = std::max(Slot, (Value.size() + 1) * LetterWidth);
  double Width = Slot * Along.Values.size(), Step = tickStep(Largest);
  unsigned Ticks = std::max(1.0, std::ceil(Largest / Step));
  auto XOf = [&](size_t Position) { return Left + (Position + 0.5) * Slot; };
  auto YOf = [&](double V) { return Top + Height * (1 - V / (Ticks * Step)); };

  std::string Body;
  raw_string_ostream OS(Body);
  drawText(OS, Left, Top - LineHeight, "start", Key);
  for (unsigned Tick = 0; Tick <= Ticks; ++Tick) {
    double V = Tick * Step;
    OS << formatv(R"(<path d="M{0} {1:F1}h{2}" stroke="#d5dae1"/>)", Left,
                  YOf(V), Width);
    drawText(OS, Left - LetterWidth, YOf(V) + 4, "end",
             Step >= 1 ? formatv("{0:N}", uint64_t(V)).str()
                       : formatv("{0}", format("%g", V)).str());
  }
  for (auto [Position, Value] : enumerate(Along.Values))
    drawText(OS, XOf(Position), Top + Height + LineHeight, "middle", Value);
  drawText(OS, Left + Width / 2, Top + Height + 2 * LineHeight, "middle",
           Along.Name);

  double LegendEnd = 0, LegendY = Top + Height + Bottom;
  for (size_t Line = 0; Line != NumLines; ++Line) {
    StringRef Colour = Colours[Line % std::size(Colours)];
    std::string Points;
    for (size_t Position = 0; Position != Along.Values.size(); ++Position)
      if (auto V = Results.Rows[Position * NumLines + Line].number(Key)) {
        Points += formatv("{0:F1},{1:F1} ", XOf(Position), YOf(*V));
        OS << formatv(R"(<circle cx="{0:F1}" cy="{1:F1}" r="3" fill="{2}"/>)",
                      XOf(Position), YOf(*V), Colour);
      }
    // Dashes tell apart the lines that have one colour.
    std::string Stroke = formatv(R"(fill="none" stroke="{0}" stroke-width="2" )"
                                 R"(stroke-dasharray="6 {1}")",
                                 Colour, 3 * (Line / std::size(Colours)));
    OS << formatv("<polyline points=\"{0}\" {1}/>\n", Points, Stroke);
    if (Results.Axes.size() == 1)
      break;
    SmallVector<std::string> Settings;
    for (auto [A, Value] :
         drop_begin(zip_equal(Results.Axes, Results.Rows[Line].Point)))
      Settings.push_back(A.Name + "=" + Value);
    std::string Label = join(Settings, ", ");
    LegendY += LineHeight;
    OS << formatv(R"(<path d="M{0} {1}h-30" {2}/>)", Left - LetterWidth,
                  LegendY - 4, Stroke);
    drawText(OS, Left, LegendY, "start", Label);
    LegendEnd = std::max(LegendEnd, Label.size() * LetterWidth);
  }
  return formatv(R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0:F0}" )"
                 R"(height="{1:F0}" font-family="sans-serif" font-size="12">)"
                 R"(<rect width="100%" height="100%" fill="#fff"/>)"
                 "\n{2}</svg>\n",
                 Left + std::max(Width, LegendEnd) + Right,
                 LegendY + LineHeight, Body)
      .str();
}
