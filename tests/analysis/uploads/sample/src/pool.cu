void allocate(float **buffer, int count) {
  cudaMalloc(buffer, count * sizeof(float));
}
