// The end of a vertex shader: it hands on the texture coordinates that are used.
#if UV_SETS > 0
    v_uv0 = in_uv0;
#endif
#if UV_SETS > 1
    v_uv1 = in_uv1;
#endif
#if UV_SETS > 2
    v_uv2 = in_uv2;
#endif
#if UV_SETS > 3
    v_uv3 = in_uv3;
#endif
