// Encodes raw 16-bit stereo sound as MPEG audio layer 2, to standard output.
//
// Usage: encoder FILE MODEL constant|variable
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <twolame.h>

int main(int Argc, char **Argv) {
  FILE *In = Argc == 4 ? fopen(Argv[1], "rb") : NULL;
  if (!In)
    return 1;
  int Variable = strcmp(Argv[3], "variable") == 0;
  twolame_options *Options = twolame_init();
  twolame_set_num_channels(Options, 2);
  twolame_set_in_samplerate(Options, 44100);
  twolame_set_psymodel(Options, atoi(Argv[2]));
  twolame_set_VBR(Options, Variable);
  twolame_set_error_protection(Options, Variable);
  if (twolame_init_params(Options) != 0)
    return 1;

  static short Samples[2 * 4096];
  static unsigned char Frames[16384];
  for (int Count; (Count = fread(Samples, 4, 4096, In)) > 0;) {
    int Size = twolame_encode_buffer_interleaved(Options, Samples, Count, Frames,
                                                 sizeof Frames);
    if (Size < 0)
      return 1;
    fwrite(Frames, 1, Size, stdout);
  }
  fwrite(Frames, 1, twolame_encode_flush(Options, Frames, sizeof Frames), stdout);
  twolame_close(&Options);
}
