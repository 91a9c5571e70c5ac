import { Handle } from "./handle.js";

/** A seam, a button or some ties, from {@link World.addStitch}. It goes when either cloth does. */
export class Stitch extends Handle {}
