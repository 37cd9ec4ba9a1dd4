#define AGENTS
#include "surface.frag"
