/** Time passes only by sleeping, or when a test says so. */
export function ownClock() {
  const clock = {
    now: 100,
    seconds: () => clock.now,
    sleep: async (seconds) => {
      clock.now += seconds;
    },
  };
  return clock;
}
