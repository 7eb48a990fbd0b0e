// Reports on catalogues of books, or edits them.
//
// Usage: catalogue report|edit FILE...
#include "tinyxml2.h"

#include <cstdio>
#include <cstring>

using namespace tinyxml2;

static int report(const char *Path) {
  XMLDocument Doc;
  if (Doc.LoadFile(Path) != XML_SUCCESS)
    return 1;
  double Value = 0;
  size_t Stars = 0, Letters = 0;
  for (const XMLElement *Book = Doc.RootElement()->FirstChildElement("book");
       Book; Book = Book->NextSiblingElement("book")) {
    if (std::strcmp(Book->Attribute("added"), "2022") > 0)
      Value += Book->FirstChildElement("price")->DoubleText();
    Letters += std::strlen(Book->FirstChildElement("title")->GetText());
    for (const XMLElement *Review = Book->FirstChildElement("review"); Review;
         Review = Review->NextSiblingElement("review"))
      Stars += Review->IntAttribute("stars");
  }
  XMLPrinter Printer;
  Doc.Print(&Printer);
  std::printf("%.2f %zu %zu %d %.4000s\n", Value, Stars, Letters,
              Printer.CStrSize(), Printer.CStr());
  return 0;
}

namespace {
struct Census : XMLVisitor {
  unsigned Comments = 0, Sections = 0;
  bool Visit(const XMLComment &) override { return ++Comments; }
  bool Visit(const XMLText &Text) override {
    Sections += Text.CData();
    return true;
  }
};
} // namespace

static int edit(const char *Path) {
  XMLDocument Doc(true, COLLAPSE_WHITESPACE), Copy;
  if (Doc.LoadFile(Path) != XML_SUCCESS)
    return 1;
  Doc.DeepCopy(&Copy);
  XMLElement *Root = Copy.RootElement();
  XMLElement *Index = Copy.NewElement("index");
  for (XMLElement *Book = Root->LastChildElement(); Book;
       Book = Book->PreviousSiblingElement()) {
    int64_t Id = Book->Int64Attribute("id");
    Book->DeleteAttribute("added");
    Book->SetAttribute("even", Id % 2 == 0);
    Book->SetAttribute("shelf", unsigned(Id / 40));
    if (XMLElement *Note = XMLHandle(Book).LastChildElement("note").ToElement())
      Book->DeleteChild(Note);
    XMLElement *Entry = Index->InsertNewChildElement("entry");
    Entry->SetText(Id);
    Entry->InsertFirstChild(Book->FirstChildElement("author")->DeepClone(&Copy));
    Entry->InsertAfterChild(Entry->FirstChild(), Copy.NewComment("checked"));
    Entry->SetAttribute("same", Book->ShallowEqual(Book->Parent()));
  }
  Root->InsertEndChild(Index);
  Census Counts;
  Copy.Accept(&Counts);
  std::printf("%u %u\n", Counts.Comments, Counts.Sections);
  return Copy.SaveFile("edited.xml", /*compact=*/true);
}

int main(int Argc, char **Argv) {
  for (int I = 2; I < Argc; ++I)
    if (std::strcmp(Argv[1], "edit") == 0 ? edit(Argv[I]) : report(Argv[I]))
      return 1;
}
