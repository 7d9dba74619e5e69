/** Position and velocity along one axis, under random acceleration. Time is in seconds, so any frame rate works. */
export class AxisFilter {
  velocity = 0;
  private positionVariance: number;
  private covariance = 0;
  private velocityVariance: number;

  constructor(
    public position: number,
    private readonly noisePixels: number,
    speedDeviation: number,
  ) {
    this.positionVariance = noisePixels ** 2;
    this.velocityVariance = speedDeviation ** 2;
  }

  /** Of the next measurement about `position`. */
  get deviation(): number {
    return Math.sqrt(this.positionVariance + this.noisePixels ** 2);
  }

  /** `agility` is how far the velocity may wander in a second, in pixels a second. */
  predict(seconds: number, agility: number): void {
    const noise = agility ** 2 * seconds;
    this.position += this.velocity * seconds;
    this.positionVariance += seconds * (2 * this.covariance + seconds * (this.velocityVariance + noise / 3));
    this.covariance += seconds * (this.velocityVariance + noise / 2);
    this.velocityVariance += noise;
  }

  correct(measured: number): void {
    const variance = this.deviation ** 2;
    const positionGain = this.positionVariance / variance;
    const velocityGain = this.covariance / variance;
    const surprise = measured - this.position;
    this.position += positionGain * surprise;
    this.velocity += velocityGain * surprise;
    this.velocityVariance -= velocityGain * this.covariance;
    this.covariance *= 1 - positionGain;
    this.positionVariance *= 1 - positionGain;
  }
}
