// Makes JPEG thumbnails of pictures, or takes them through lossless formats.
//
// Usage: images thumbnail|archive FILE...
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_RESIZE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include "stb_image.h"
#include "stb_image_resize.h"
#include "stb_image_write.h"

#include <stdlib.h>
#include <string.h>

static int thumbnail(unsigned char *pixels, int width, int height) {
  if (!stbi_write_jpg("full.jpg", width, height, 3, pixels, 85))
    return 0;
  unsigned char *decoded = stbi_load("full.jpg", &width, &height, NULL, 3);
  int w = width * 2 / 5, h = height * 2 / 5;
  int ok = decoded &&
           stbir_resize_uint8(decoded, width, height, 0, pixels, w, h, 0, 3) &&
           stbi_write_jpg("small.jpg", w, h, 3, pixels, 95);
  free(decoded);
  return ok;
}

static int archive(unsigned char *pixels, int width, int height) {
  if (!stbi_write_png("copy.png", width, height, 3, pixels, 0) ||
      !stbi_write_tga("copy.tga", width, height, 3, pixels))
    return 0;
  unsigned char *grey = stbi_load("copy.tga", &width, &height, NULL, 1);
  float *linear = stbi_loadf("copy.png", &width, &height, NULL, 3);
  int ok = grey && linear &&
           stbi_write_bmp("grey.bmp", width, height, 1, grey) &&
           stbi_write_hdr("linear.hdr", width, height, 3, linear);
  free(grey);
  free(linear);
  return ok;
}

int main(int argc, char **argv) {
  for (int i = 2; i < argc; ++i) {
    int width, height;
    unsigned char *pixels = stbi_load(argv[i], &width, &height, NULL, 3);
    if (!pixels || !(strcmp(argv[1], "archive") ? thumbnail : archive)(
                       pixels, width, height))
      return 1;
    free(pixels);
  }
}
