/** A rectangle, in pixels from the corner of the window. */
interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** Red, green and blue from 0 to 255, then alpha from 0 to 1. */
type Colour = [number, number, number, number];

/** An element that hides or scrolls what does not fit in it. */
interface Frame {
  element: Element;
  style: CSSStyleDeclaration;
  box: Box;
}

/** An element, with what its ancestors do to it. */
interface Place {
  element: Element;
  style: CSSStyleDeclaration;
  /** The innermost first. */
  frames: Frame[];
  /** The nearest block that has a background or a border, unless a frame is nearer. */
  panel: Element | null;
  backdrop: Colour;
  opacity: number;
}

/** Something that is drawn. A formula is a piece, and so is each symbol in it. */
interface Piece {
  kind: "text" | "formula" | "symbol" | "image" | "control";
  node: Node;
  place: Place;
  /** One for each line. */
  boxes: Box[];
}

/** All that the page draws, in the order of its source. */
interface Survey {
  pieces: Piece[];
  places: Place[];
  frames: Frame[];
  isPrint: boolean;
}

interface Fault {
  kind: "formula" | "clipped" | "overlap" | "sideways" | "markup" | "faint" | "small";
  message: string;
  node: Node;
}

/** A label of a figure. Lengths are shares of the figure's width. */
interface Label {
  name: string;
  size: number;
  box: Box;
  colour: Colour;
  isSlanted: boolean;
}
